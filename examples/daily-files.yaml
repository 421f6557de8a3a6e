# Totals a folder of daily files, each with a header of its own, and sets the bad rows aside.
- beans:
    - name: folder
      type: java.io.File
      constructors: {0: "{{in:examples/data}}/daily"}

- from:
    uri: timer:once?repeatCount=1&delay=0
    steps:
      - setBody: {simple: "${ref:folder}"}
      - to:
          uri: aggkit:group
          parameters:
            by: shop
            select: sum(amount) as total, last(left(filename(), 10)) as last_day
            rejectsTo: direct:bad-rows
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=daily-files.csv
      - log: "${body}"

- from:
    uri: direct:bad-rows
    steps:
      - to: file:{{out:target/examples}}?fileName=daily-files-rejects.txt&fileExist=Append&appendChars=\n

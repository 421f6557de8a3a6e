# Cuts a class into its best, middle and weakest third.
- from:
    uri: file:{{in:examples/data}}?fileName=scores.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            sortInput: score desc
            by: ntile(3) as third
            select: string_agg(student, ' ') as students, min(score) as lowest, max(score) as highest
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=class-thirds.csv
      - log: "${body}"

# Makes one event of a BEGIN line and all lines up to the next one.
- from:
    uri: file:{{in:examples/data}}?fileName=flagged.log&noop=true
    steps:
      - to:
          uri: aggkit:runs
          parameters:
            startWhen: value like 'BEGIN %'
            select: >-
              first(split_part(value, ' ', 2)) as job, count(*) as lines,
              bool_or(value like 'ERROR %') as failed
            outputFormat: jsonl
      - to: file:{{out:target/examples}}?fileName=log-by-flag.jsonl
      - log: "${body}"

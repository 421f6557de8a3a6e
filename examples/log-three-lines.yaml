# Reads a log in which every event is three lines: the time, the user and the action.
- from:
    uri: file:{{in:examples/data}}?fileName=three-lines.log&noop=true
    steps:
      - to:
          uri: aggkit:runs
          parameters:
            size: 3
            select: >-
              first(value) filter (where row_number() % 3 = 1) as time,
              first(value) filter (where row_number() % 3 = 2) as user,
              first(value) filter (where row_number() % 3 = 0) as action
            outputFormat: jsonl
      - to: file:{{out:target/examples}}?fileName=log-three-lines.jsonl
      - log: "${body}"

# Makes one event of neighbouring lines that start with the same user id. A user who comes back starts a new one.
- from:
    uri: file:{{in:examples/data}}?fileName=by-user.log&noop=true
    steps:
      - to:
          uri: aggkit:runs
          parameters:
            by: split_part(value, ' ', 1) as user
            select: list(regexp_extract(value, ' (.*)', 1)) as actions
            outputFormat: jsonl
      - to: file:{{out:target/examples}}?fileName=log-by-user.jsonl
      - log: "${body}"

# Cuts each visitor's clicks into visits, which end after half an hour without a click.
- from:
    uri: file:{{in:examples/data}}?fileName=clicks.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            by: visitor
            select: count(*) as clicks, first(page) as landing, last(page) as exit
            eventTime: time
            sessionGap: 30m
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=visits.csv
      - log: "${body}"

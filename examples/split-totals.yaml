# Totals the rows of a split with a strategy, after each has gone through steps of its own.
- beans:
    - name: totals
      type: io.aggkit.camel.AggkitStrategy
      properties:
        operation: group?by=shop&select=count(*) as orders, sum(amount) as total&outputFormat=csv

- from:
    uri: file:{{in:examples/data}}?fileName=orders.csv&noop=true
    steps:
      - to: aggkit:list?outputType=StreamList
      - split:
          simple: "${body}"
          streaming: true
          aggregationStrategy: "#totals"
          steps:
            # A row that a filter rejects is left out of the result.
            - filter:
                simple: "${body[status]} == 'paid'"
                steps:
                  - log: "Booking ${body[id]}"
      - to: file:{{out:target/examples}}?fileName=split-totals.csv
      - log: "${body}"

# Counts under several conditions, in one row and one pass. Without by, all rows are one group.
- from:
    uri: file:{{in:examples/data}}?fileName=orders.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            select: >-
              count(*) as orders,
              count(*) filter (where status = 'paid') as paid,
              count(*) filter (where status <> 'paid') as unpaid,
              count(*) filter (where amount >= 100) as large
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=count-conditions.csv
      - log: "${body}"

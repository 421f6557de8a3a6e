# Finds the longest stretch of days on which a price rose. A day that is flat or falls starts a new run.
- from:
    uri: file:{{in:examples/data}}?fileName=prices.csv&noop=true
    steps:
      - to:
          uri: aggkit:runs
          parameters:
            sortInput: day
            startWhen: price <= lag(price)
            select: >-
              first(day) as first_day, last(day) as last_day,
              count(*) - 1 as rises, max(price) - min(price) as gain
            orderBy: rises desc
            limit: 1
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=longest-rise.csv
      - log: "${body}"

# Raises an alert at once when a card has been used in three shops within five minutes.
- from:
    uri: file:{{in:examples/data}}?fileName=swipes.csv&noop=true
    steps:
      - to:
          uri: aggkit:group:alerts
          parameters:
            batch: true
            by: card
            select: count(distinct shop) as shops, sum(amount) as total
            having: shops >= 3
            eventTime: time
            window: 5m
            slide: row
            grace: 1m
            outputFormat: json

- from:
    uri: aggkit:group:alerts
    steps:
      - to: file:{{out:target/examples}}?fileName=fraud-alert.jsonl&fileExist=Append
      - log: "${body}"

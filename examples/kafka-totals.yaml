# Keeps a total for each shop on Kafka. Start it twice or more, each with its own `in` folder: the instances share the shops.
- from:
    uri: file:{{in:target/examples/orders}}?includeExt=csv
    steps:
      # The file is moved away only when Kafka has its rows.
      - to:
          uri: aggkit:group:totals
          parameters:
            engine: kafka
            batch: true
            by: shop
            select: count(*) as orders, sum(amount) as total
            completionTimeout: "{{idle:30s}}"
            maxAge: 1h
            outputFormat: json

- from:
    uri: aggkit:group:totals
    steps:
      # One instance gets each total. If it is delivered again, it has the same id.
      - to: file:{{out:target/examples/totals}}?fileName=${header.AggkitMessageId}.json
      - log: "${body}"

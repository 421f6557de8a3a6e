# Keeps a total for each shop while files of orders arrive. After a kill and a restart, every order still counts once.
- from:
    uri: file:{{in:target/examples/orders}}?includeExt=csv
    steps:
      # The file is moved away only when its rows are in the store.
      - to:
          uri: aggkit:group:totals
          parameters:
            batch: true
            by: shop
            select: count(*) as orders, sum(amount) as total
            completionTimeout: "{{idle:30s}}"
            maxAge: 1h
            outputFormat: json

- from:
    uri: aggkit:group:totals
    steps:
      # A group that is delivered again has the same id, so it only replaces its own file.
      - to: file:{{out:target/examples/totals}}?fileName=${header.AggkitMessageId}.json
      - log: "${body}"

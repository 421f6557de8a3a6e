# Nests the flat rows of an SQL join into orders with their lines.
- beans:
    # An SQLite database in memory stands in for yours.
    - name: shopDatabase
      type: org.springframework.jdbc.datasource.SingleConnectionDataSource
      destroyMethod: destroy
      properties:
        url: "jdbc:sqlite::memory:"
        suppressClose: true

- from:
    uri: timer:once?repeatCount=1&delay=0
    steps:
      - to: sql:create table orders as select 1 as id, 'Hill Maps' as shop union select 2, 'Market Paper'
      - to: sql:create table lines as select 1 as id, 'pen' as sku, 2 as qty union select 1, 'map', 5
      - to: sql:select id, shop, sku, qty from orders left join lines using (id) order by id?outputType=StreamList
      - to:
          uri: aggkit:group
          parameters:
            by: id, shop
            select: rows(sku, qty order by qty desc) filter (where sku is not null) as lines
            outputFormat: jsonl
      - to: file:{{out:target/examples}}?fileName=nested-orders.jsonl
      - log: "${body}"

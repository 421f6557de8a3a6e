# Pivots the rows of a camel-sql query into a CSV report, as they stream from the database.
- beans:
    # An SQLite database in memory stands in for yours.
    - name: shopDatabase
      type: org.springframework.jdbc.datasource.SingleConnectionDataSource
      destroyMethod: destroy
      properties:
        url: "jdbc:sqlite::memory:"
        suppressClose: true

- from:
    uri: direct:fill-database
    steps:
      - to: sql:create table sales (day text, region text, qty integer)
      - to: aggkit:list
      - to: sql:insert into sales values (:#day, :#region, :#qty)?batch=true

- from:
    uri: file:{{in:examples/data}}?fileName=sales.csv&noop=true
    steps:
      - to: direct:fill-database
      - setBody: {constant: ""}
      - to: sql:select day, region, qty from sales order by day?outputType=StreamList
      - to:
          uri: aggkit:pivot
          parameters:
            by: region
            "on": "'Q' || quarter(day)"
            columns: Q1,Q2,Q3,Q4
            select: sum(qty)
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=sql-pivot.csv
      - log: "${body}"

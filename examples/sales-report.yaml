# Turns a CSV file of sales into a report with a total per region.
- from:
    uri: file:{{in:examples/data}}?fileName=sales.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            by: region
            select: sum(amount) as total
            outputFormat: csv
      - to: file:{{out:target/examples}}?fileName=sales-report.csv
      - log: "${body}"

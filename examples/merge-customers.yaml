# Merges the records of each customer: every column gets its first value that is not missing.
# The ids 007 and 7 are different customers, and a credit of 0 is a value.
- from:
    uri: file:{{in:examples/data}}?fileName=customers.csv&noop=true
    steps:
      - to: aggkit:distinct?by=id&fill=true&outputFormat=csv
      - to: file:{{out:target/examples}}?fileName=merge-customers.csv
      - log: "${body}"

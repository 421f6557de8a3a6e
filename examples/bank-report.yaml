# Turns a bank's export into an Excel report of the spending per month and category, with subtotals and shares.
- from:
    uri: file:{{in:examples/data}}?fileName=bank-export.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            where: amount < 0
            by: rollup(strftime("Booking date", '%Y-%m') as month, category)
            select: sum(-amount) as spent
      - to:
          uri: aggkit:map
          parameters:
            # The largest amount of a month is its subtotal.
            select: >-
              coalesce(month, 'All') as month, coalesce(category, 'Total') as category, spent,
              round(100 * spent / max(spent) over (partition by month), 1) as percent
            outputFormat: xlsx
      - to: file:{{out:target/examples}}?fileName=bank-report.xlsx

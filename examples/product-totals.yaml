# Rolls the order lines of an API's reply up per product, with the names and prices of a second table.
- from:
    uri: file:{{in:examples/data}}?fileName=orders-reply.json&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            path: data
            unnest: lines
            where: lines is not null
            by: lines.sku as sku
            select: sum(lines.qty) as qty, count(distinct id) as orders
      - to: aggkit:lookup?with={{in:examples/data}}/products.csv&on=sku&unmatched=fail
      - to: aggkit:map?select=name, orders, qty, qty * price as revenue&outputFormat=csv
      - to: file:{{out:target/examples}}?fileName=product-totals.csv
      - log: "${body}"

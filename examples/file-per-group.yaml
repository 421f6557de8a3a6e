# Writes the orders of each shop to a file of their own.
# A key is data, so it is never used as a path. A file's name is a few safe letters of the key, for people,
# and the key's SHA-256, which keeps apart keys that share those letters or differ only in case.
- from:
    uri: file:{{in:examples/data}}?fileName=orders.csv&noop=true
    steps:
      - to:
          uri: aggkit:group
          parameters:
            by: shop
            # concat gives a text for the missing key too, and one that no other key gives.
            select: >-
              concat('shop-', regexp_extract(lower(shop), '[a-z0-9]{1,30}')) as label,
              concat('shop=', shop) as identity,
              rows() as orders
      - split:
          simple: "${body}"
          steps:
            - setHeader:
                name: CamelFileName
                simple: "${body[label]}-${hash(${body[identity]},SHA-256)}.csv"
            - setBody:
                simple: "${body[orders]}"
            - to: aggkit:list?outputFormat=csv
            - to: file:{{out:target/examples}}/shops
            - log: "${header.CamelFileNameProduced}"

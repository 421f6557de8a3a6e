# Merges three categories of events into one stream per product. A second run copies nothing.
- templatedRoute:
    routeTemplateRef: aggkit-merge
    parameters:
      - {name: name, value: product}
      - name: sources
        value: aggkit:stream:productCatalog aggkit:stream:productInventory aggkit:stream:productPricing
      - {name: target, value: "aggkit:stream:productAggregate"}
      - {name: where, value: "header('CamelAggkitType') <> 'Viewed'"}

# Shows each event of the merged streams once.
- route:
    id: show
    from:
      uri: aggkit:stream:productAggregate
      steps:
        - setBody:
            simple: "${header.CamelAggkitStreamName} ${header.CamelAggkitType} ${body}"
        - log: "${body}"
        - to: file:{{out:target/examples}}?fileName=merge-streams.txt&fileExist=Append&appendChars=\n

# Three more merges stand in for the services that write the categories.
- templatedRoute:
    routeTemplateRef: aggkit-merge
    parameters:
      - {name: name, value: catalog}
      - {name: sources, value: "file:examples/data?fileName=product-catalog.jsonl&noop=true"}
      - {name: format, value: jsonl}
      - {name: target, value: "aggkit:stream:productCatalog?id=sku&type=event"}
- templatedRoute:
    routeTemplateRef: aggkit-merge
    parameters:
      - {name: name, value: inventory}
      - {name: sources, value: "file:examples/data?fileName=product-inventory.jsonl&noop=true"}
      - {name: format, value: jsonl}
      - {name: target, value: "aggkit:stream:productInventory?id=sku&type=event"}
- templatedRoute:
    routeTemplateRef: aggkit-merge
    parameters:
      - {name: name, value: pricing}
      - {name: sources, value: "file:examples/data?fileName=product-pricing.jsonl&noop=true"}
      - {name: format, value: jsonl}
      - {name: target, value: "aggkit:stream:productPricing?id=sku&type=event"}

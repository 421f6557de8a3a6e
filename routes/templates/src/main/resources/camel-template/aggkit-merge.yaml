# Copies any number of sources into one target.
- routeTemplate:
    id: aggkit-merge
    parameters:
      - {name: name}
      - {name: sources}
      - {name: target}
      - {name: where, required: false}
      - {name: transform, required: false}
      - {name: messageId, required: false}
      - {name: format, required: false}
      - {name: snapshotInterval, required: false}
    # A bean carries the parameters, since the options of one URI cannot safely hold other URIs.
    beans:
      - name: aggkitMerge
        type: "#class:io.aggkit.camel.Merge"
        properties:
          sources: "{{sources}}"
          target: "{{target}}"
          where: "{{?where}}"
          transform: "{{?transform}}"
          messageId: "{{?messageId}}"
          format: "{{?format}}"
          snapshotInterval: "{{?snapshotInterval}}"
    from:
      uri: "aggkit:merge:{{name}}?definition={{aggkitMerge}}"
      steps:
        - to:
            uri: "aggkit:merge:{{name}}"

resources: [../../zone]
nameSuffix: -barrow
labels: [{pairs: {land: Barrow}, includeSelectors: true}]

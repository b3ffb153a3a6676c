package schema

const ownTag = "kiln"

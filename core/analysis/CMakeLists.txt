countersign_module(sql PUBLIC simdjson::simdjson PRIVATE PgQuery::PgQuery)

countersign_module(catalog USES postgres sql)
countersign_embed(countersign_catalog sql/catalog)

countersign_module(profile USES catalog)

countersign_module(hosting USES postgres)

countersign_module(classify USES profile model)

countersign_module(schema USES postgres sql signing)
countersign_embed(countersign_schema sql/schema)

countersign_module(twin USES hosting profile)
countersign_embed(countersign_twin sql/twin)

countersign_module(impact USES classify schema twin)
countersign_embed(countersign_impact sql/impact)

countersign_module(access USES model schema twin PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
countersign_embed(countersign_access sql/rows)
countersign_embed(countersign_access sql/draft)
countersign_embed(countersign_access sql/advice)
countersign_embed(countersign_access sql/probe)

countersign_module(review USES impact access)

countersign_module(agent USES model postgres)

countersign_module(operate USES config control keychain ledger report PRIVATE nlohmann_json::nlohmann_json)
countersign_module(standalone USES review)

countersign_module(setup USES operate config wire)
countersign_embed(countersign_setup demo)

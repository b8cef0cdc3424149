countersign_module(agent USES model postgres PRIVATE PkgConfig::Pq)

countersign_module(mcp USES agent report sql PUBLIC nlohmann_json::nlohmann_json)
countersign_embed(countersign_mcp mcp)
countersign_embed(countersign_mcp sql/listings)
countersign_embed(countersign_mcp sql/migrations)

countersign_module(run USES model postgres report)

countersign_module(operate USES config control keychain ledger report PRIVATE nlohmann_json::nlohmann_json)
countersign_module(standalone USES hosting review)

countersign_module(doctor USES config control report twin PRIVATE Qt6::DBus nlohmann_json::nlohmann_json)

countersign_module(setup USES operate standalone config wire mcp PRIVATE OpenSSL::SSL PkgConfig::Pq)
countersign_embed(countersign_setup demo)

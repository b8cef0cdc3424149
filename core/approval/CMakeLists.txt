countersign_module(model USES os PRIVATE nlohmann_json::nlohmann_json)

countersign_module(signing USES model PRIVATE PkgConfig::Sodium)

countersign_module(keychain USES signing PUBLIC Qt6::Core PRIVATE Qt6Keychain::Qt6Keychain)

countersign_module(report USES model)

countersign_module(ledger USES signing report PRIVATE SQLite::SQLite3 nlohmann_json::nlohmann_json)
countersign_embed(countersign_ledger sql/ledger)

countersign_module(control USES signing PRIVATE nlohmann_json::nlohmann_json)

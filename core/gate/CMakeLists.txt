countersign_module(wire PRIVATE PkgConfig::Sodium OpenSSL::Crypto)

countersign_module(config USES hosting model postgres wire PRIVATE tomlplusplus::tomlplusplus)

countersign_module(session USES config wire review signing)
countersign_embed(countersign_session sql/session)

countersign_module(queue USES config ledger PRIVATE spdlog::spdlog)

countersign_module(oversight USES queue access PRIVATE spdlog::spdlog)

countersign_module(notify USES oversight report PRIVATE PkgConfig::Curl spdlog::spdlog)

countersign_module(drift USES review signing PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)

countersign_module(server USES session drift notify control PRIVATE Asio::Asio OpenSSL::SSL PkgConfig::Pq spdlog::spdlog)
countersign_embed(countersign_server sql/server)

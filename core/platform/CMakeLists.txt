countersign_module(os PUBLIC Threads::Threads)

countersign_module(postgres USES os PRIVATE PkgConfig::Pqxx PkgConfig::Pq)

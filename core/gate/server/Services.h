#pragma once

#include "drift/RightOfWay.h"
#include "ledger/Ledger.h"
#include "oversight/GapRegister.h"
#include "queue/Queue.h"
#include "server/BusyPoll.h"
#include "server/CatalogCache.h"
#include "server/LockoutCounter.h"
#include "server/LoginThrottle.h"
#include "server/Poller.h"
#include "server/ReadCounter.h"
#include "server/Tls.h"
#include "server/Workers.h"
#include "server/run/RunRegister.h"
#include "signing/GateKey.h"
#include "twin/Twin.h"
#include "wire/Startup.h"

#include <set>
#include <stop_token>
#include <thread>

namespace countersign::server {

class Connection;
class Errand;

/// What the gate keeps for one target, for as long as its URL stays the same.
struct Target {
    std::string url;
    std::shared_ptr<OwnConnections> connections;
    std::shared_ptr<CatalogCache> catalog;
    std::shared_ptr<twin::Twin> twin;
    std::shared_ptr<drift::RightOfWay> rightOfWay = std::make_shared<drift::RightOfWay>();
    /// As in model::Target.
    std::string project;
};

/// What all connections share. Only the network thread touches it.
struct Services {
    Poller& poller;
    os::Executor networkThread;
    const signing::GateKey& key;
    ledger::Ledger& ledger;
    queue::Queue& queue;
    oversight::GapRegister& gaps;
    Workers& workers;
    std::stop_token stopping;

    config::Config config;
    std::optional<TlsContext> tls;
    std::map<std::string, Target> targets;
    LoginThrottle throttle;
    LockoutCounter lockouts{ledger};
    ReadCounter reads{ledger};
    BusyPoll busyPoll{
        {.post = [this](os::Job job) { poller.afterNextLook(std::move(job)); }, .yield = std::this_thread::yield}};
    RunRegister runs{*this};
    /// Every open connection, by the key that its client can cancel with.
    std::map<wire::CancelKey, std::shared_ptr<Connection>> connections;
    std::set<std::shared_ptr<Errand>> errands;
    /// What `limits.connections` bounds: the connections that have logged in, and the errands.
    std::size_t admitted = 0;
    /// For a request that is reviewed again, the approvers who saved rules for it or for those that it supersedes.
    std::map<model::RequestId, std::set<std::string>> ruleSavers;
};

} // namespace countersign::server

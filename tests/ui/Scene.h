#pragma once

#include "Console.h"
#include "Requests.h"
#include "ScriptedGate.h"
#include "support/Registry.h"

namespace countersign::test {

/// A console that holds an enrolled key and is connected to a scripted gate.
struct Scene {
    ScriptedGate gate;
    Console console{gate.socket(), gate.key()};

    Scene()
    {
        waitUntil("the connection", [this] { return console.text("noticeTitle") == "Nothing is waiting for you"; });
    }

    /// Holds the request, and waits for a review to be on the screen.
    model::RequestId show(const model::Request& request)
    {
        gate.hold(request);
        console.widget("headline");
        return request.id;
    }

    model::Decision decisionOn(const model::RequestId& id)
    {
        return model::decodeDecision(gate.record(id).receipts.at(0).receipt.decision);
    }

    void photograph(const QString& name) { test::photograph(console.window(), name); }
};

} // namespace countersign::test

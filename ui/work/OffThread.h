#pragma once

#include "ui/style/Wording.h"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

#include <memory>
#include <variant>

namespace countersign::ui {

/// Runs `work` on another thread. Then, on the thread of `context` and unless that is destroyed first, `done` gets its
/// result, or `failed` the message of what it threw. `work` may outlive `context`, so it must own all that it uses.
template <typename Work, typename Done, typename Failed>
void runOffThread(QObject* context, Work work, Done done, Failed failed)
{
    using Ending = std::variant<std::invoke_result_t<Work>, QString>;
    const auto promise = std::make_shared<QPromise<Ending>>();
    auto* watcher = new QFutureWatcher<Ending>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context,
                     [watcher, done = std::move(done), failed = std::move(failed)] {
                         watcher->deleteLater();
                         Ending ending = watcher->future().takeResult();
                         if (const auto* problem = std::get_if<QString>(&ending)) {
                             failed(*problem);
                         } else {
                             done(std::get<0>(std::move(ending)));
                         }
                     });
    watcher->setFuture(promise->future());
    QThreadPool::globalInstance()->start([promise, work = std::move(work)] {
        promise->start();
        try {
            promise->addResult(Ending(work()));
        } catch (const std::exception& error) {
            promise->addResult(Ending(visibleMessage(error.what())));
        }
        promise->finish();
    });
}

} // namespace countersign::ui

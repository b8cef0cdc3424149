#pragma once

#include <coroutine>
#include <functional>
#include <utility>

namespace countersign::session {

/// Where a session waits. It does one thing at a time, so there is at most one waiter. Events only change state;
/// `check` then resumes the waiter if its condition has come true, so the order of events never matters.
class Wakeup {
public:
    template <typename Condition>
    struct Awaiter {
        Wakeup& wakeup;
        Condition condition;

        bool await_ready() { return condition(); }

        void await_suspend(std::coroutine_handle<> waiter)
        {
            wakeup.m_waiter = waiter;
            wakeup.m_condition = std::ref(condition);
        }

        void await_resume() {}
    };

    template <typename Condition>
    Awaiter<Condition> until(Condition condition)
    {
        return {*this, condition};
    }

    void check()
    {
        if (m_waiter && m_condition()) {
            std::exchange(m_waiter, nullptr).resume();
        }
    }

private:
    std::coroutine_handle<> m_waiter;
    std::function<bool()> m_condition;
};

} // namespace countersign::session

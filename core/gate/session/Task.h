#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace countersign::session {

template <typename Value>
struct TaskResult {
    std::optional<Value> value;

    void return_value(Value result) { value.emplace(std::move(result)); }
    Value take() { return std::move(*value); }
};

template <>
struct TaskResult<void> {
    void return_void() {}
    void take() {}
};

/// A part of a session's work that may have to wait. It starts when it is awaited, and destroying it abandons it.
///
/// g++ 12 miscompiles `co_await` in a condition, and destroys a lambda's captures twice if the lambda is a temporary
/// in the awaited expression. So results are named, and so are lambdas that own anything.
template <typename Value = void>
class [[nodiscard]] Task {
public:
    struct promise_type : TaskResult<Value> {
        struct ResumeAwaiter : std::suspend_always {
            std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> finished) noexcept
            {
                return finished.promise().awaiter;
            }
        };

        std::coroutine_handle<> awaiter = std::noop_coroutine();
        std::exception_ptr exception;

        Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        ResumeAwaiter final_suspend() noexcept { return {}; }
        void unhandled_exception() { exception = std::current_exception(); }
    };

    Task(Task&& other) noexcept
        : m_coroutine(std::exchange(other.m_coroutine, nullptr))
    {
    }

    ~Task()
    {
        if (m_coroutine) {
            m_coroutine.destroy();
        }
    }

    /// For the outermost task, which nothing awaits.
    void start() { m_coroutine.resume(); }
    [[nodiscard]] bool isDone() const { return m_coroutine.done(); }

    // A task that never waits returns like a function. Handing control back and forth instead would need tail calls,
    // which unoptimised builds lack, and a long pipeline would exhaust the stack.
    bool await_ready()
    {
        start();
        return isDone();
    }

    void await_suspend(std::coroutine_handle<> awaiter) { m_coroutine.promise().awaiter = awaiter; }

    Value await_resume()
    {
        if (m_coroutine.promise().exception) {
            std::rethrow_exception(m_coroutine.promise().exception);
        }
        return m_coroutine.promise().take();
    }

private:
    explicit Task(std::coroutine_handle<promise_type> coroutine)
        : m_coroutine(coroutine)
    {
    }

    std::coroutine_handle<promise_type> m_coroutine;
};

} // namespace countersign::session

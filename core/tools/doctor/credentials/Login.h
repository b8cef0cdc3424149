#pragma once

#include "doctor/Report.h"
#include "model/Installation.h"

namespace countersign::doctor {

/// Where a password that was found leads. The password itself is not kept.
struct Login {
    enum class Form {
        /// A URL, a connection string, or a line of a password file.
        Exact,
        /// Such as PGPASSWORD or POSTGRES_PASSWORD: surely PostgreSQL's, but for whatever a client is pointed at.
        Ambient,
        /// Such as DB_PASSWORD beside DB_HOST, which need not be about PostgreSQL at all.
        Guessed,
    };

    Form form = Form::Exact;
    /// Each holds all the values that it may have: none where it is not stated, and `*` for any.
    std::set<std::string> hosts;
    std::set<std::string> ports;
    std::set<std::string> databases;
    std::set<std::string> users;
    /// libpq's `options`.
    std::string options;
    std::set<std::size_t> lines;
};

/// Found if it leads to the target, and Unknown if its text does not say where it leads.
Status leadsTo(const Login& login, const model::TargetAddress& target, const std::vector<std::string>& agents);

} // namespace countersign::doctor

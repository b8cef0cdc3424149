#pragma once

#include "os/Process.h"

#include <QTest>

/// Checks a command's exit status, and that it said something on either stream.
#define VERIFY_ENDS(completion, expectedStatus, words)                                                                 \
    do {                                                                                                               \
        const os::Completion ended = (completion);                                                                     \
        const std::string said = ended.output + ended.errors;                                                          \
        QVERIFY2(ended.status == (expectedStatus) && said.find(words) != std::string::npos,                            \
                 ("exit " + std::to_string(ended.status) + ": " + said).c_str());                                      \
    } while (false)

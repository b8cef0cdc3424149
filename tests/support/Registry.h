#pragma once

#include <QObject>
#include <QTest>

#include <functional>
#include <memory>

namespace countersign::test {

using TestFactory = std::function<std::unique_ptr<QObject>()>;
using ApplicationFactory = std::function<std::unique_ptr<QCoreApplication>(int& argc, char** argv)>;

bool registerTest(const char* className, TestFactory factory) noexcept;

/// Replaces the QCoreApplication that this program's tests run under. The factory may prepare the environment.
bool registerApplication(ApplicationFactory factory) noexcept;

} // namespace countersign::test

/// Makes a Qt Test class runnable as `PROGRAM ClassName [Qt Test arguments]`.
#define COUNTERSIGN_TEST(Class)                                                                                        \
    const bool isRegistered##Class =                                                                                   \
        ::countersign::test::registerTest(#Class, [] { return std::unique_ptr<QObject>(new (Class)); });

#include "support/Registry.h"

#include <iostream>
#include <map>
#include <string>

namespace countersign::test {
namespace {

std::map<std::string, TestFactory>& registeredTests()
{
    static std::map<std::string, TestFactory> tests;
    return tests;
}

ApplicationFactory& applicationFactory()
{
    static ApplicationFactory factory = [](int& argc, char** argv) {
        return std::make_unique<QCoreApplication>(argc, argv);
    };
    return factory;
}

} // namespace

bool registerTest(const char* className, TestFactory factory) noexcept
{
    return registeredTests().emplace(className, std::move(factory)).second;
}

bool registerApplication(ApplicationFactory factory) noexcept
{
    applicationFactory() = std::move(factory);
    return true;
}

} // namespace countersign::test

int main(int argc, char** argv)
{
    const auto& tests = countersign::test::registeredTests();
    const auto chosen = argc > 1 ? tests.find(argv[1]) : tests.end();
    if (chosen == tests.end()) {
        std::cerr << "Usage: " << argv[0] << " CLASS [Qt Test arguments], where CLASS is one of:\n";
        for (const auto& [name, factory] : tests) {
            std::cerr << "  " << name << '\n';
        }
        return 2;
    }
    const auto application = countersign::test::applicationFactory()(argc, argv);
    try {
        return QTest::qExec(chosen->second().get(), argc - 1, argv + 1);
    } catch (const std::exception& error) {
        // Qt Test throws it on. Left uncaught it would skip the destructors that remove servers and folders.
        std::cerr << "Unhandled exception: " << error.what() << '\n';
        return 1;
    }
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// clang-tidy runs each check on all the system's headers, and then discards what it finds there.
// That takes most of its time, so this plugin keeps the checks to our own declarations.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;

class OwnCode : public tidy::ClangTidyCheck {
public:
    using ClangTidyCheck::ClangTidyCheck;

    // The translation unit is matched before anything in it.
    void registerMatchers(ast_matchers::MatchFinder *finder) override
    {
        finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    void check(const ast_matchers::MatchFinder::MatchResult &result) override
    {
        context_ = result.Context;
        std::vector<Decl *> own;
        for (Decl *each : context_->getTranslationUnitDecl()->decls()) {
            const SourceLocation place = each->getLocation();
            if (place.isValid() && !result.SourceManager->isInSystemHeader(place))
                own.push_back(each);
        }
        context_->setTraversalScope(own);
    }

    // The static analyser runs next, and follows calls into the system's headers.
    void onEndOfTranslationUnit() override
    {
        context_->setTraversalScope({context_->getTranslationUnitDecl()});
    }

private:
    ASTContext *context_ = nullptr;
};

class Module : public tidy::ClangTidyModule {
public:
    void addCheckFactories(tidy::ClangTidyCheckFactories &factories) override
    {
        factories.registerCheck<OwnCode>("clvideo-own-code");
    }
};

const tidy::ClangTidyModuleRegistry::Add<Module> registration("clvideo", "Skips system headers.");

} // namespace

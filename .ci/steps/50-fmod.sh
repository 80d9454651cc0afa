(
    cd bindings/fmod-studio || exit
    npm ci --silent
    npm run --silent lint
    npm run --silent typecheck
    npm test --silent
)
.ci/sanitize thread cargo test --workspace --test fmod -- a_thousand_sessions
.ci/sanitize address cargo test --workspace --test fmod -- hosts::

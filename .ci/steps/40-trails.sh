# Decay in real halls against an independent tracer, and points drawn from a mapped OpenGL buffer.
source .ci/lib.sh
need_debian libegl-dev libopengl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri
cargo test --workspace --test trails -- --ignored --nocapture

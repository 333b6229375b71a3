//! The providers that Errand knows by name.

use errand_llm::Dialect;

use super::key_names;
use super::key_names::Key;

pub(crate) struct Preset {
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) base: &'static str,
    pub(crate) base_variable: Option<&'static str>,
    pub(crate) key: Key,
    pub(crate) dialect: Dialect,
    /// Tried in order when no model is chosen.
    pub(crate) preferred: &'static [&'static str],
}

/// Where llama.cpp listened before its default port changed.
pub(crate) const OLD_LLAMA_CPP_BASE: &str = "http://localhost:8080/v1";

const fn local(
    id: &'static str,
    name: &'static str,
    base: &'static str,
    key: &'static str,
    dialect: Dialect,
) -> Preset {
    Preset {
        id,
        name,
        base,
        base_variable: None,
        key: Key::new(key, id, name, ""),
        dialect,
        preferred: &[],
    }
}

/// With none chosen, the first that is set up is used.
pub(crate) static PRESETS: [Preset; 7] = [
    Preset {
        id: "nvidia",
        name: "NVIDIA NIM",
        base: "https://integrate.api.nvidia.com/v1",
        base_variable: Some("NVIDIA_API_BASE"),
        key: key_names::NVIDIA,
        dialect: Dialect::ChatTemplate,
        preferred: &[
            "nvidia/nemotron-3-ultra-550b-a55b",
            "minimaxai/minimax-m3.1-flash",
            "nvidia/nemotron-3.5-lightning-30b-a3b",
            "nvidia/nemotron-3.5-super-vl-120b-a12b",
            "meta/muse-glimmer-30b",
        ],
    },
    local(
        "nim",
        "Self-hosted NIM",
        "http://localhost:8000/v1",
        "NIM_API_KEY",
        Dialect::ChatTemplate,
    ),
    Preset {
        id: "openai",
        name: "OpenAI",
        base: "https://api.openai.com/v1",
        base_variable: Some("OPENAI_BASE_URL"),
        key: key_names::OPENAI,
        dialect: Dialect::OpenAi,
        preferred: &["gpt-6-luna", "gpt-5.4-mini", "gpt-4.1-mini"],
    },
    Preset {
        id: "openrouter",
        name: "OpenRouter",
        base: "https://openrouter.ai/api/v1",
        base_variable: None,
        key: key_names::OPENROUTER,
        dialect: Dialect::OpenRouter,
        preferred: &["openrouter/auto"],
    },
    local("ollama", "Ollama", "http://localhost:11434/v1", "OLLAMA_API_KEY", Dialect::Ollama),
    local(
        "llamacpp",
        "llama.cpp",
        "http://localhost:9931/v1",
        "LLAMA_API_KEY",
        Dialect::ChatTemplate,
    ),
    local("vllm", "vLLM", "http://localhost:8000/v1", "VLLM_API_KEY", Dialect::ChatTemplate),
];

pub(crate) fn preset(id: &str) -> Option<&'static Preset> {
    PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(id))
}

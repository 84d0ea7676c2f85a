//! The kinds of connector. A connector can do exactly what it has methods for.

/// What an object would have to be to pass for a kind of connector.
#[derive(Debug, thiserror::Error)]
pub enum KindError {
    #[error("a {kind} connector, and it has no {method} method")]
    Lacks { kind: &'static str, method: &'static str },
    #[error("a store with both approvals and approve, or with neither")]
    HalfOfApprovals,
}

pub struct Kind {
    pub name: &'static str,
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
}

pub const STORE: Kind = Kind {
    name: "store",
    required: &["list", "append"],
    optional: &["appendMany", "setStatus", "head", "watch", "approvals", "approve", "unapprove"],
};
pub const MEDIA: Kind = Kind { name: "media", required: &["putBlob", "getUrl"], optional: &["remove"] };
pub const GATE: Kind = Kind { name: "gate", required: &["publish"], optional: &["read"] };

pub const KINDS: [Kind; 6] = [
    STORE,
    MEDIA,
    Kind { name: "observability", required: &["getReplayLink"], optional: &["fetchEvents"] },
    Kind { name: "identity", required: &["resolveUser"], optional: &[] },
    GATE,
    Kind { name: "classifier", required: &[], optional: &["score", "classify", "plan"] },
];

impl Kind {
    pub fn methods(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.required.iter().chain(self.optional).copied()
    }

    /// Says what an object lacks to be of this kind.
    pub fn check(&self, has: impl Fn(&str) -> bool) -> Result<(), KindError> {
        if let Some(method) = self.required.iter().find(|method| !has(method)) {
            return Err(KindError::Lacks { kind: self.name, method });
        }
        if self.name == STORE.name && has("approvals") != has("approve") {
            return Err(KindError::HalfOfApprovals);
        }
        Ok(())
    }
}

/// A connector that comes with the package.
pub struct BuiltIn {
    /// The function that makes it.
    pub maker: &'static str,
    pub kind: &'static str,
    pub methods: &'static [&'static str],
}

const WITH_HEAD: &[&str] =
    &["list", "append", "appendMany", "setStatus", "head", "approvals", "approve", "unapprove"];
const BLOBS: &[&str] = &["putBlob", "getUrl", "remove"];

pub const BUILT_INS: [BuiltIn; 10] = [
    BuiltIn { maker: "githubStore", kind: "store", methods: WITH_HEAD },
    BuiltIn {
        maker: "fileStore",
        kind: "store",
        methods: &["list", "append", "appendMany", "setStatus", "approvals", "approve", "unapprove"],
    },
    BuiltIn { maker: "memoryStore", kind: "store", methods: WITH_HEAD },
    BuiltIn { maker: "r2Media", kind: "media", methods: BLOBS },
    BuiltIn { maker: "fileMedia", kind: "media", methods: BLOBS },
    BuiltIn { maker: "memoryMedia", kind: "media", methods: BLOBS },
    BuiltIn { maker: "githubGate", kind: "gate", methods: &["publish", "read"] },
    BuiltIn { maker: "memoryGate", kind: "gate", methods: &["publish", "read"] },
    BuiltIn { maker: "keywordClassifier", kind: "classifier", methods: &["plan"] },
    BuiltIn { maker: "embeddingClassifier", kind: "classifier", methods: &["plan"] },
];

/// Why a QUIC connection was closed, as its application error code. Numbers are never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum CloseReason {
    #[error("the connection is no longer needed")]
    Done = 0,
    #[error("you logged out")]
    LoggedOut = 1,
    #[error("replaced: this character logged in somewhere else")]
    Replaced = 2,
    #[error("this client and the server speak different versions; update Waystone")]
    Incompatible = 3,
    #[error("the zone refused the ticket")]
    BadTicket = 4,
    #[error("the zone is shutting down")]
    ZoneStopping = 5,
    #[error("another zone has taken this character")]
    Moved = 6,
    #[error("the zone cannot reach its database")]
    DatabaseDown = 7,
    #[error("the zone gave up waiting for this client")]
    TooSlow = 8,
    #[error("the connection carried something that makes no sense")]
    Nonsense = 9,
    #[error("this client sent too much")]
    Flood = 10,
    #[error("an operator removed you from the game")]
    Kicked = 11,
    #[error("your session has ended; log in again")]
    SessionEnded = 12,
    /// It is not final: the gateway has the operator's message.
    #[error("the server is closing for maintenance")]
    Maintenance = 13,
}

impl CloseReason {
    const ALL: [Self; 14] = [
        Self::Done,
        Self::LoggedOut,
        Self::Replaced,
        Self::Incompatible,
        Self::BadTicket,
        Self::ZoneStopping,
        Self::Moved,
        Self::DatabaseDown,
        Self::TooSlow,
        Self::Nonsense,
        Self::Flood,
        Self::Kicked,
        Self::SessionEnded,
        Self::Maintenance,
    ];

    pub fn code(self) -> u32 {
        self as u32
    }

    pub fn from_code(code: u64) -> Option<Self> {
        Self::ALL.into_iter().find(|reason| u64::from(reason.code()) == code)
    }

    /// The last four bytes on a browser's stream, in place of a message's length. A page cannot see
    /// QUIC's error code, and may lose what it has not yet read when its session is closed.
    pub fn to_last_frame(self) -> [u8; 4] {
        [0xff, 0xff, 0xff, self as u8]
    }

    /// `Some(None)` is a reason that only a later release knows.
    pub fn from_last_frame(length: [u8; 4]) -> Option<Option<Self>> {
        let [0xff, 0xff, 0xff, code] = length else { return None };
        Some(Self::from_code(code.into()))
    }

    /// Whether a client should stop here, and not ask the gateway to route it again.
    pub fn is_final(self) -> bool {
        matches!(
            self,
            Self::LoggedOut
                | Self::Replaced
                | Self::Incompatible
                | Self::Kicked
                | Self::SessionEnded
        )
    }
}

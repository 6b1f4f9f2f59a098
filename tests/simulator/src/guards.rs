/// A rule of the protocol that can be taken out. Those of the stores are left out of their models.
/// The others are undone on the way in or out, so that the machines themselves have no switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Guard {
    /// An issue needs the epoch that the gateway read
    IssueEpoch,
    /// An older login cannot be routed after a newer one
    NewestLogin,
    /// A claim needs the row's ticket
    ClaimTicket,
    /// A claim raises the epoch
    ClaimRaisesEpoch,
    /// A claim takes a checkpoint only if it is of the row's epoch, and newer
    ClaimNewerCheckpoint,
    /// A save needs its own epoch
    SaveEpoch,
    /// A save needs a newer stamp
    SaveStamp,
    /// A release needs its own epoch
    ReleaseEpoch,
    /// A release needs a newer stamp
    ReleaseStamp,
    /// A transaction needs each of its characters' epochs
    TransactionEpoch,
    /// A retried transaction finds its own stamp
    TransactionStamp,
    /// A transaction is judged on the rows as they are under its locks
    TransactionRereads,
    /// A retried reward finds its own stamp
    RewardStamp,
    /// The day of a daily reward is on the row, for every zone to see
    DayOnRow,
    /// So is a skill that has been learnt
    SkillOnRow,
    /// Gold that is spent is counted with the payment
    SpendingCounted,
    /// Loot is stored with its owner
    LootReserved,
    /// A checkpoint never replaces a newer one
    CheckpointStamp,
    /// A checkpoint keeps a second state, for the case that a transaction under way commits
    UnsettledCheckpoint,
    /// The queue counts those who have waited longer
    QueueOrder,
    /// A party's layer is chosen only if no other member has just chosen one
    PlaceSwap,
    /// A dungeon boss's death is stored with its reward
    MilestoneStored,
    /// A write of unknown outcome is retried
    RetryUnknown,
    /// A batch checks the epoch of unchanged characters too
    CheckUnchanged,
    /// A live body is kept only if nobody held the character in between
    DropStaleBody,
    /// A reward waits out an outage, where a request would be refused
    RewardWaits,
    /// A zone knows the time of day
    TimeOfDay,
}

impl Guard {
    /// Those that a store keeps. The contract suite must fail without any one of them.
    pub fn of_the_stores() -> impl Iterator<Item = Self> {
        let all = <Self as clap::ValueEnum>::value_variants().iter().copied();
        all.filter(|it| {
            !matches!(
                it,
                Self::RetryUnknown
                    | Self::CheckUnchanged
                    | Self::DropStaleBody
                    | Self::RewardWaits
                    | Self::TimeOfDay
            )
        })
    }
}

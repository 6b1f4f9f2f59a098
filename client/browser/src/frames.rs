//! A zone's stream: messages behind their lengths, and last of all the reason for closing.

use bytes::{Buf, Bytes, BytesMut};
use prost::Message;
use waystone_proto::{CloseReason, limits::MAX_TO_CLIENT_BYTES};

pub fn frame(message: &impl Message) -> Vec<u8> {
    [&(message.encoded_len() as u32).to_be_bytes()[..], &message.encode_to_vec()].concat()
}

#[derive(Default)]
pub struct Frames(BytesMut);

impl Frames {
    pub fn push(&mut self, chunk: &[u8]) {
        self.0.extend_from_slice(chunk);
    }

    /// The next message, if it is whole. An error is the end of the connection.
    pub fn pop(&mut self) -> Result<Option<Bytes>, CloseReason> {
        let Some((&head, rest)) = self.0.split_first_chunk() else { return Ok(None) };
        if let Some(reason) = CloseReason::from_last_frame(head) {
            // A reason that we do not know is not a final one.
            return Err(reason.unwrap_or(CloseReason::Done));
        }
        match u32::from_be_bytes(head) as usize {
            length if length > MAX_TO_CLIENT_BYTES => Err(CloseReason::Nonsense),
            length if length > rest.len() => Ok(None),
            length => {
                self.0.advance(head.len());
                Ok(Some(self.0.split_to(length).freeze()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_come_before_the_reason_however_the_stream_is_cut() {
        let sent = [vec![], vec![7u8; 300]];
        let mut stream: Vec<u8> = sent.iter().flat_map(frame).collect();
        stream.extend(CloseReason::Kicked.to_last_frame());
        for cut in 1..stream.len() {
            let (mut frames, mut got) = (Frames::default(), Vec::new());
            let end = stream.chunks(cut).try_for_each(|chunk| {
                frames.push(chunk);
                while let Some(message) = frames.pop()? {
                    got.push(Vec::<u8>::decode(message).unwrap());
                }
                Ok(())
            });
            assert_eq!((&got[..], end), (&sent[..], Err(CloseReason::Kicked)));
        }
    }

    #[test]
    fn a_long_message_is_refused_by_its_length_alone() {
        let mut frames = Frames::default();
        frames.push(&(MAX_TO_CLIENT_BYTES as u32 + 1).to_be_bytes());
        assert_eq!(frames.pop(), Err(CloseReason::Nonsense));
    }
}

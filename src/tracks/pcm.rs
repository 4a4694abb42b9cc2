//! Decoded sound, for playing, drawing and mixing.

use std::{io::Cursor, sync::Arc};

use rodio::{ChannelCount, SampleRate, Source};

/// The most that is decoded of one file: 256 MiB, or 23 minutes of stereo at 48 kHz.
const MAX_SAMPLES: usize = 128 << 20;

/// A whole file, decoded.
pub(crate) struct Pcm {
    samples: Vec<i16>,
    pub channels: ChannelCount,
    pub sample_rate: SampleRate,
}

impl Pcm {
    /// Reads the file at an asset path. It needs neither bevy_audio nor a sound device.
    #[cfg_attr(not(any(feature = "audio", feature = "export")), allow(dead_code))]
    pub async fn load(server: bevy::asset::AssetServer, file: String) -> Result<Self, String> {
        Self::decode(Self::read(server, file).await?.into())
    }

    /// The file at an asset path, as it is.
    #[cfg_attr(not(any(feature = "audio", feature = "export")), allow(dead_code))]
    pub async fn read(server: bevy::asset::AssetServer, file: String) -> Result<Vec<u8>, String> {
        use bevy::asset::{AssetPath, AsyncReadExt};

        let path = AssetPath::try_parse(&file).map_err(|error| error.to_string())?;
        if path.is_unapproved() {
            return Err("it lies outside the assets folder".into());
        }
        let source = server.get_source(path.source()).map_err(|error| error.to_string())?;
        // A game that ships processed assets may not have the originals.
        let files = match server.mode() {
            bevy::asset::AssetServerMode::Processed => {
                source.processed_reader().map_err(|error| error.to_string())?
            }
            bevy::asset::AssetServerMode::Unprocessed => source.reader(),
        };
        let reader = files.read(path.path()).await.map_err(|error| error.to_string())?;
        let mut bytes = Vec::new();
        reader
            .take(4 * MAX_SAMPLES as u64)
            .read_to_end(&mut bytes)
            .await
            .map_err(|error| error.to_string())?;
        Ok(bytes)
    }

    /// The loudest sample, from 0 to 1, in each stretch of `1 / per_second` seconds.
    #[cfg_attr(not(any(feature = "audio", feature = "export")), allow(dead_code))]
    pub fn peaks(&self, per_second: f32) -> Vec<f32> {
        let stretch = (self.sample_rate.get() as f32 / per_second).round().max(1.0) as usize
            * usize::from(self.channels.get());
        let loudest =
            |samples: &[i16]| samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0);
        self.samples.chunks(stretch).map(|samples| f32::from(loudest(samples)) / 32768.0).collect()
    }

    /// The mean of the channels at each moment, from -1 to 1.
    #[cfg(any(feature = "audio", feature = "export"))]
    pub fn mono(&self) -> impl Iterator<Item = f32> {
        let mean =
            |all: &[i16]| all.iter().map(|&it| f32::from(it)).sum::<f32>() / all.len() as f32;
        self.samples.chunks_exact(self.channels.get().into()).map(move |all| mean(all) / 32768.0)
    }

    pub fn secs(&self) -> f32 {
        (self.samples.len() / usize::from(self.channels.get())) as f32
            / self.sample_rate.get() as f32
    }

    pub fn decode(bytes: Arc<[u8]>) -> Result<Self, String> {
        let length = bytes.len() as u64;
        let decode = || {
            let decoder = rodio::Decoder::builder()
                .with_byte_len(length)
                .with_data(Cursor::new(bytes))
                .build()
                .map_err(|error| error.to_string())?;
            let (channels, sample_rate) = (decoder.channels(), decoder.sample_rate());
            let samples: Vec<_> =
                decoder.take(MAX_SAMPLES + 1).map(|sample| (sample * 32768.0) as i16).collect();
            match samples.len() {
                count if count < channels.get().into() => Err("it holds no sound".into()),
                count if count > MAX_SAMPLES => {
                    Err("it is larger than 256 MiB when decoded".into())
                }
                _ => Ok(Self { samples, channels, sample_rate }),
            }
        };
        // Decoders are not all proof against a damaged file.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
            .unwrap_or_else(|_| Err("it is damaged".into()))
    }

    /// A WAV file of some `secs` of it.
    #[cfg(feature = "export")]
    pub fn to_wav(&self, secs: std::ops::Range<f32>) -> Result<Vec<u8>, String> {
        let (channels, sample_rate) = (self.channels.get(), self.sample_rate.get());
        let spec = hound::WavSpec {
            channels,
            sample_rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let [first, last] = [secs.start, secs.end]
            .map(|secs| ((secs * sample_rate as f32) as usize).saturating_mul(channels.into()));
        let mut bytes = Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut wav| {
            self.samples.iter().take(last).skip(first).try_for_each(|it| wav.write_sample(*it))?;
            wav.finalize()
        });
        written.map(|()| bytes.into_inner()).map_err(|error| error.to_string())
    }

    /// A channel's value at a `frame` that need not be whole. Outside the file it is silent.
    #[cfg_attr(not(any(feature = "audio", feature = "export")), allow(dead_code))]
    pub fn between(&self, frame: f64, channel: u16, looping: bool) -> f32 {
        let [here, next] = [0, 1].map(|ahead| {
            self.sample((frame.floor() as i64).saturating_add(ahead), channel, looping)
        });
        crate::base::curve::lerp(here, next, (frame - frame.floor()) as f32)
    }

    #[cfg_attr(not(any(feature = "audio", feature = "export")), allow(dead_code))]
    fn sample(&self, frame: i64, channel: u16, looping: bool) -> f32 {
        let channels = usize::from(self.channels.get());
        let frames = (self.samples.len() / channels) as i64;
        let frame = if looping { frame.rem_euclid(frames) } else { frame };
        if (0..frames).contains(&frame) {
            f32::from(self.samples[frame as usize * channels + usize::from(channel)]) / 32768.0
        } else {
            0.0
        }
    }
}

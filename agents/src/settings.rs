//! The settings in the name of a built-in agent.

use std::time::Duration;

use crate::parse_duration;

/// The `depth=3,eval=discs` of a name. Each is taken as it is used, so that what is left over is unknown.
pub struct Settings<'a> {
    algorithm: &'a str,
    given: Vec<(&'a str, &'a str)>,
    known: Vec<&'static str>,
}

impl<'a> Settings<'a> {
    pub fn read(algorithm: &'a str, text: &'a str) -> Result<Self, String> {
        let given = text.split(',').filter(|setting| !setting.trim().is_empty()).map(|setting| {
            let (key, value) = setting
                .split_once('=')
                .ok_or_else(|| format!("write the setting {setting:?} as NAME=VALUE"))?;
            Ok((key.trim(), value.trim()))
        });
        Ok(Self { algorithm, given: given.collect::<Result<_, String>>()?, known: Vec::new() })
    }

    pub fn take(&mut self, key: &'static str) -> Option<&'a str> {
        self.known.push(key);
        self.given.extract_if(.., |(given, _)| *given == key).last().map(|(_, value)| value)
    }

    pub fn number(&mut self, key: &'static str, most: u64) -> Result<Option<u64>, String> {
        let Some(value) = self.take(key) else { return Ok(None) };
        let number = value.parse().ok().filter(|number| (1..=most).contains(number));
        number
            .map(Some)
            .ok_or_else(|| format!("{key} must be a whole number from 1 to {most}, not {value:?}"))
    }

    pub fn time(&mut self, key: &'static str) -> Result<Option<Duration>, String> {
        let read =
            |value| parse_duration(value).map_err(|cause| format!("{key} cannot be {value:?}: {cause}"));
        self.take(key).map(read).transpose()
    }

    pub fn finish(self) -> Result<(), String> {
        let Some((key, _)) = self.given.first() else { return Ok(()) };
        Err(format!("{} has no setting {key:?}; it has {}", self.algorithm, self.known.join(", ")))
    }
}

package dev.lorekeep;

import dev.lorekeep.testing.OnEncryptedStore;

@OnEncryptedStore
class EncryptedTimeAndLinksIT extends TimeAndLinksIT {}

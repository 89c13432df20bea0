package dev.lorekeep;

import dev.lorekeep.testing.OnEncryptedStore;

@OnEncryptedStore
class EncryptedWritingIT extends WritingIT {}

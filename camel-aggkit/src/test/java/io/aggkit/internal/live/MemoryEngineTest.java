package io.aggkit.internal.live;

import io.aggkit.internal.option.Definition;

class MemoryEngineTest extends LocalScenarios {
    @Override
    protected LiveRig newRig(Definition definition) {
        return new LocalRig(definition, null);
    }
}

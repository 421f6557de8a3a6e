package io.aggkit.live;

import io.aggkit.operator.Definition;

class MemoryEngineTest extends LocalScenarios {
    @Override
    protected LiveRig newRig(Definition definition) {
        return new LocalRig(definition, null);
    }
}

using System;

namespace Sonotrace
{
    public static unsafe partial class Sono
    {
        /// <summary>An output's default parameter name, or null for an unknown output.</summary>
        public static string NameOf(SonoFmodOutput output) => Utf8.Decode(Native.sono_fmod_output_name(output));

        /// <summary>
        /// What FMOD's parameters get for these results under the default mappings, in the order of
        /// <see cref="SonoFmodOutput"/>. It needs no FMOD. The outputs of a result that is null are neutral.
        /// </summary>
        public static void GetFmodValues(SonoPropagation? propagation, SonoAmbience? ambience, SonoReverb? reverb, Span<float> values)
        {
            Check.SameLength(FmodOutputCount, values.Length, nameof(values));
            var (heard, outdoors, room) = (propagation ?? default, ambience ?? default, reverb ?? default);
            fixed (float* valuesAt = values)
                Check.Ok(Native.sono_fmod_output_values(
                    propagation.HasValue ? &heard : null, ambience.HasValue ? &outdoors : null, reverb.HasValue ? &room : null, valuesAt));
        }
    }

    public unsafe partial struct SonoWorld
    {
        /// <summary>
        /// Connects the world to the host's FMOD Studio system. From then on each commit, made before FMOD's update,
        /// follows FMOD's listeners and finds new events. Call <see cref="DetachFmod"/> before releasing the system.
        /// </summary>
        /// <param name="def">Its <c>StudioSystem</c> is the handle of an initialised <c>FMOD.Studio.System</c>.</param>
        /// <param name="libraryName">Which loaded library is FMOD Studio, in a process that has more than one.</param>
        public readonly void AttachFmod(SonoFmodDef def, string libraryName = null)
        {
            fixed (byte* name = Utf8.Encode(libraryName))
            {
                def.LibraryName = name;
                Check.Ok(Native.sono_fmod_attach(this, &def));
            }
        }

        /// <summary>Lists bound instances and their emitters, as far as there is room, and returns how many there are.</summary>
        public readonly int GetFmodEvents(Span<IntPtr> instances, Span<SonoEmitter> emitters)
        {
            Check.SameLength(instances.Length, emitters.Length, nameof(emitters));
            uint count;
            fixed (IntPtr* instancesAt = instances)
            fixed (SonoEmitter* emittersAt = emitters)
                Check.Ok(Native.sono_fmod_get_events(this, instancesAt, emittersAt, (uint)instances.Length, &count));
            return (int)count;
        }

        /// <summary>Maps an output for the whole world. A null mapping restores the default, and so does a null name.</summary>
        public readonly void SetFmodMapping(SonoFmodOutput output, SonoFmodMapping? mapping, string name = null)
        {
            fixed (byte* nameAt = Utf8.Encode(name))
            {
                SonoFmodMapping named = (mapping ?? SonoFmodMapping.For(output)).Named(nameAt);
                Check.Ok(Native.sono_fmod_set_mapping(this, output, &named));
            }
        }
    }

    public unsafe partial struct SonoEmitter
    {
        /// <summary>Maps an output for this emitter's events. With neither a mapping nor a name, the world's applies.</summary>
        public readonly void SetFmodMapping(SonoFmodOutput output, SonoFmodMapping? mapping, string name = null)
        {
            fixed (byte* nameAt = Utf8.Encode(name))
            {
                SonoFmodMapping named = (mapping ?? SonoFmodMapping.For(output)).Named(nameAt);
                bool isWorlds = mapping == null && name == null;
                Check.Ok(Native.sono_emitter_set_fmod_mapping(this, output, isWorlds ? null : &named));
            }
        }
    }

    public unsafe partial struct SonoFmodMapping
    {
        internal readonly SonoFmodMapping Named(byte* name)
        {
            SonoFmodMapping named = this;
            named.Name = name;
            return named;
        }
    }
}

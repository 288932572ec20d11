using Ambit.Interop;

namespace Ambit
{
    /// <summary>Facts about the native library.</summary>
    public static class Library
    {
        /// <summary>A mask with a bit for each of the 32 layers.</summary>
        public const uint AllLayers = uint.MaxValue;

        /// <summary>The loaded library's version, which rises when it adds to its API.</summary>
        public static uint ApiVersion => Native.ambit_api_version();
    }
}
